#pragma once

#include <QDoubleSpinBox>

namespace priorscope::ui {

/// Takes a point or a comma as the decimal mark in every locale, and neither as a mark for thousands.
class DecimalBox : public QDoubleSpinBox {
public:
    DecimalBox()
    {
        QLocale plain = locale().decimalPoint() == "," ? QLocale(QLocale::German) : QLocale::c();
        plain.setNumberOptions(QLocale::OmitGroupSeparator | QLocale::RejectGroupSeparator);
        setLocale(plain);
        setButtonSymbols(NoButtons);
        setKeyboardTracking(false);
    }

    QValidator::State validate(QString& text, int& position) const override
    {
        text.replace('.', locale().decimalPoint()).replace(',', locale().decimalPoint());
        return QDoubleSpinBox::validate(text, position);
    }
};

} // namespace priorscope::ui
